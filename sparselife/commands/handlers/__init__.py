"""The commands. Each is declared in the module that is named here, and imported on first use."""

# In the order of `help`: its groups, then the modules, then their commands and aliases.
INDEX = {
    "Patterns": [
        ("loading", "load"),
        ("building", "place"),
        ("exporting", "save label"),
        ("browsing", "patterns"),
    ],
    "Time": [("stepping", "step run edit back reset"), ("questions", "settle")],
    "Changes": [("edits", "size rule rules random set unset clear undo redo")],
    "Building": [("building", "shift rotate flip crop erase rewind")],
    "The board": [("reports", "show cells info")],
    "Questions": [("questions", "analyze analyse objects collide why plot")],
    "Searching": [("searching", "census"), ("solving", "predecessor stabilize stabilise search")],
    "Scripts": [("scripting", "source repeat for echo assert")],
    "Other": [("theming", "theme"), ("meta", "engine help ? quit exit")],
}
