## Forms: what became of one, and what each field demands.

form =
    .approved = Approved
    .rejected = Rejected
    .yes = Yes
    .no = No
    .misfit = Question { $n } ({ $x }): { $y }
    .required = It needs an answer.
    .no-text = Choose from its options.
    .min-choices = Choose at least { $n }.
    .max-choices = Choose at most { $n }.
    .integer = Enter a whole number.
    .number = Enter a number.
    .email = Enter an email address.
    .uri = Enter a full address, such as https://example.com.
    .date = Enter a date, such as 2030-01-31.
    .date-time = Enter a date and a time, such as 2030-01-31T09:00:00Z.
    .list = Put commas between the items.
    .at-least = It must be at least { $x }.
    .at-most = It must be at most { $x }.
    .above = It must be more than { $x }.
    .below = It must be less than { $x }.
    .min-chars = { $n ->
        [one] Use at least { $n } character.
       *[other] Use at least { $n } characters.
    }
    .max-chars = { $n ->
        [one] Use at most { $n } character.
       *[other] Use at most { $n } characters.
    }
    .min-items = Give at least { $n }.
    .max-items = Give at most { $n }.
    .pattern = It must match the pattern { $x }
