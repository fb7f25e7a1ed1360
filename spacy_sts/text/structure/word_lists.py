"""English words that negate, divide clauses or mark roles."""

from spacy_sts.lexicon.word_lists import word_set

PERSONS = {
    form: forms.split()[0]
    for forms in (
        "i me my mine myself", "we us our ours ourselves", "you your yours yourself",
        "he him his himself", "she her hers herself", "they them their theirs themselves",
    )
    for form in forms.split()
}  # fmt: skip
ARTICLES = word_set("a an the this that these those some any")
BE = word_set("be am is are was were been being")
PASSIVE_AUXILIARIES = BE | word_set("get gets got gotten getting")
MEANS = word_set("hand mail email post phone car bus train plane air sea mistake accident chance")
PARTICLES = word_set("on off in out up down away back over")
CLAUSE_OPENERS = word_set(
    """
    but because although though while whereas if unless when whenever since so until who which
    . ! ? ; :
    """
)
PREPOSITIONS = word_set(
    """
    of at by for with without about against between into onto through during before after above
    below to from in on over under upon than toward towards near behind within across per
    """
)

NEGATORS = word_set(
    """
    not never no none nobody noone nothing nowhere neither nor without cannot hardly scarcely barely
    rarely seldom non unable dont doesnt didnt isnt arent wasnt werent cant wont couldnt shouldnt
    wouldnt hasnt havent hadnt
    """
)
NOT_NEGATED = word_set("only just merely doubt matter wonder")
"""After "not" or "no", these make an idiom that denies nothing."""
IMPLICIT_NEGATORS = word_set(
    """
    fail failure refuse refusal lack forbid prohibit ban deny prevent avoid absence devoid incapable
    inability cease
    """
)
NEGATORS_OF_VERBS = word_set("decline neglect forget stop quit impossible unwilling unlikely yet")
"""These negate only a verb that follows, as in "declined to comment" or "stopped working"."""
OPINION_VERBS = word_set("think believe seem appear expect suppose want")
"""Negating one of these negates what follows it."""
LESS_WITHOUT_NEGATION = word_set("unless regardless nevertheless nonetheless bless countless")
