## Page sessions. A step is `now` while it is active, `done` once it has worked, and else `tried`.

session-editing =
    .now = Editing the page
    .done = Edited the page
session-script =
    .now = Running script on the page
    .done = Ran script on the page
session-opening =
    .now = Opening a page
    .done = Opened a page
session-desktop =
    .now = Using the computer
    .done = Used the computer
browsing =
    .actions = { $n ->
        [one] { $n } action
       *[other] { $n } actions
    }
    .reads = { $n ->
        [one] { $n } other call
       *[other] { $n } other calls
    }
    .acting = acting
    .edits = edits page
    .script = script
    .page = page
    .active = { $x }…
    .active-on = { $x } { $y }…
    .active-named = { $x } “{ $y }”…
step-click =
    .now = Clicking
    .done = Clicked
    .tried = Click
step-fill =
    .now = Typing
    .done = Filled
    .tried = Fill
step-select =
    .now = Selecting
    .done = Selected
    .tried = Select
step-check =
    .now = Checking
    .done = Checked
    .tried = Check
step-uncheck =
    .now = Unchecking
    .done = Unchecked
    .tried = Uncheck
step-press =
    .now = Pressing
    .done = Pressed
    .tried = Press
step-hover =
    .now = Hovering
    .done = Hovered
    .tried = Hover
step-scroll =
    .now = Scrolling
    .done = Scrolled
    .tried = Scroll
step-navigate =
    .now = Opening
    .done = Opened
    .tried = Open
step-drag =
    .now = Dragging
    .done = Dragged
    .tried = Drag
step-upload =
    .now = Uploading
    .done = Uploaded
    .tried = Upload
step-dialog =
    .now = Answering
    .done = Answered
    .tried = Answer
step-eval =
    .now = Running
    .done = Ran
    .tried = Run
