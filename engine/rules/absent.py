"""Keys that people try in a rule file or a config, as patterns, and what to tell them."""

CLOCK_KEYS = r"(\w+_)?(clock|time|timer|timeout|overtime|increment)(_\w+)?"
ABSENT_RULES = {
    r"(\w+_)?(rack|hand)s?(size|_\w+)?": (
        "A rack always holds 7 tiles. In a rule file, `ending: {racks: double}` and its like say "
        "what the last ones cost."
    ),
    r"(\w+_)?(challenge|phony|phoney|phonie)s?(_\w+)?": (
        "There are no challenges: a play with an unlisted word is refused. The seat tries again."
    ),
    r"(random|shuffle)\w*_(board|premium|square)s?": (
        "There are no random boards. A rule file gives the rows, after `board: |`."
    ),
}
