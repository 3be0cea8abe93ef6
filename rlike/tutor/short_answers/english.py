"""The little English that every rubric relies on."""

from __future__ import annotations


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


NOT = "not"
NEGATORS = _words("not no never none nothing neither nor without hardly barely unable")
FILLERS = _words("an the just really simply basically actually very its their your")

STOPS = _words(". ; ! ?")
CONTRASTS = _words("but whereas while whilst however although though yet except versus vs")
OBJECTIONS = CONTRASTS - _words("whereas while whilst versus vs")
CONSEQUENCES = _words("so therefore thus hence meaning which also plus")
JOINTS = STOPS | CONTRASTS | CONSEQUENCES | _words(", : and because since then")
"""Each ends a clause, and with it the reach of a negation."""
COMPARISONS = _words("unlike than instead compared")
"""What follows one is the thing that the clause is not about."""
PRONOUNS = _words("it they you we")
SUBORDINATORS = _words("that when if whether mean means think where of to")
ABSOLUTES = _words("always guarantee guarantees guaranteed prove proves")

GLUE = (
    PRONOUNS
    | CONTRASTS
    | CONSEQUENCES
    | COMPARISONS
    | _words(
        """a an the is are was were be been being has have had do does did can could will would
        should must may might in on at by for from with as into than then because since this these
        those there them its their your i not each too what how why who gets get
        that when if whether where of to between about very = /"""
    )
)
"""The words that make a sentence of a list of terms."""

HEDGES = (
    r"\b(maybe|perhaps|possibly|dunno|idk|unsure|not (sure|certain|idea)|i guess"
    r"|not (know|remember) (which|if|whether)|or (else|something|other way|opposite|reverse)"
    r"|(could|might|may) be either|(people|some|many) (say|think|believe|claim)|myth"
    r"|used to think|thought|at first i|wanted to say)\b|\?"
)
GIVING_UP = r"(sorry )?(i )?(do |have |can |am )?(not (know|idea|clue|sure|remember)|idk|dunno)"

REWRITES = (
    (r"[’‘`]", "'"),
    (r"\b(can'?t|cannot)\b", "can not"),
    (r"\b(bc|cuz|coz)\b", "because"),
    (r"\bwon'?t\b", "will not"),
    (r"\b(do|does|did|is|are|was|were|has|have|could|would|should|need)n'?t\b", r"\1 not"),
    (r"\b(fail(s|ed|ing|ure)?|impossible) to\b|\bnon(?=[- ])", "not"),
    (r"\b(rather than|instead of|as opposed to)\b", "instead"),
    (r"\bnot (only|just|matter)\b(?= \w)", ""),
    (r"\b(it|that|there)'s\b", r"\1 is"),
    (r"'re\b", " are"),
    (r"'(s|ll|d|ve|m)\b", ""),
    (r"\bno other\b", "only this"),
    (r"\bi\.e\.", "meaning"),
    (r"\b(e\.g|vs)\.", ","),
    (r"\bper ?cents?\b", "%"),
    (r"(?<!\w)\.(?=\d)", "0."),
    (r"(?<=[(^])\s?[-−]|(?<=\b1)\s?[-−]\s?(?=e)", " minus "),
    (r"\s[-–]+\s|—|->|→", " , "),
    (r"\n", " . "),
    (r"×", " times "),
    (r"\bzero\b", "0"),
    (r"\bone\b", "1"),
    (r"\btwo\b", "2"),
    (r"\bthree\b", "3"),
    (r"is(?=(e|ed|es|ing|ation)\b)(?<=\w{6})", "iz"),
)
"""Applied in order to lower-case text, a rubric's and a student's alike."""

COMMON_LISTS = {
    "MORE": "more, higher, greater, larger, bigger, increase, raise, rise, up, boost, improve",
    "LESS": "less, fewer, lower, smaller, decrease, reduce, fall, drop, down, cut, lose",
    "BIG": "big, bigger, biggest, large, larger, largest, huge, massive, high, higher, highest, "
    "greater, greatest, enormous, vast, giant",
    "SMALL": "small, smaller, smallest, low, lower, lowest, little, tiny, least, minimum",
    "MANY": "many, multiple, several, lots, lot of, hundreds, thousands, millions, bunch, dozens",
    "ALL": "all, every, everything, full, whole, entire, complete",
    "SAME": "same, identical, equal, equivalent",
    "REMOVE": "remove, drop, delete, eliminate, exclude, discard, omit, rid, "
    "take|throw|kick|leave|taken|thrown|toss ... out|away",
    "PREVENT": "prevent, avoid, reduce, stop, limit, control, combat, fight, curb, against, less, "
    "lower, minimize, counter, discourage, keep ... from",
    "PREDICTOR": "predictor, variable, feature, input, attribute, regressor, covariate, x, xs, "
    "column, factor, term, var",
    "OUTCOME": "outcome, response, target, dependent, y, dv, output, result",
    "RECORD": "record, row, case, observation, example, point, instance, customer",
    "CHANCE": "chance, probability, likelihood, likely, prob",
}
