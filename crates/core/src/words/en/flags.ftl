## What a reviewer should look at. `$x` is the flag's subject.

flag =
    .sudo = sudo was used
