## What an export says about its masking.

export =
    .secrets = { $n ->
        [one] Masked { $n } secret.
       *[other] Masked { $n } secrets.
    }
    .images = Images are not masked.
    .home = Masked the home folder's name.
