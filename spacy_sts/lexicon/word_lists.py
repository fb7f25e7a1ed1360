"""Closed classes of English words. Saved models depend on them, so they never change."""


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


STOP_WORDS = word_set(
    """
    a an the this that these those each every either some any all both such other another own same
    i me my mine myself we us our ours ourselves you your yours yourself yourselves he him his
    himself she her hers herself it its itself they them their theirs themselves 's
    what which who whom whose when where why how there here
    am is are was were be been being have has had having do does did doing
    can could may might must shall should will would
    and but or nor if because as until while than so then
    of at by for with about against between into onto through during before after above below to
    from up down in out on off over under upon
    again further once few more most no not only too very just now also
    """
)

# The parts into which spaCy's tokenizer splits a contraction.
CONTRACTED = {
    "n't": "not", "nt": "not", "'re": "are", "'m": "am", "'ve": "have", "'ll": "will",
    "'em": "them", "'cause": "because",
}  # fmt: skip
BEFORE_NOT = {"ca": "can", "wo": "will", "sha": "shall", "ai": "is"}
GLUED = {
    ("gon", "na"): ("going", "to"), ("got", "ta"): ("got", "to"), ("let", "'s"): ("let", "us"),
    ("i", "m"): ("i", "am"), ("i", "ve"): ("i", "have"), ("you", "re"): ("you", "are"),
    ("they", "re"): ("they", "are"),
}  # fmt: skip
