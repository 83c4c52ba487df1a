"""The closed classes of English words that the rules refer to."""

from verbclust_lab.corpus.trees.languages import grammar


def _words(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


AUXILIARIES = _words("be can could may might must ought shall should will would wo ca ai sha")
PERFECT_AUXILIARIES = _words("have 've ’ve")
# Before an infinitive these mark tense or modality: "is going to", "used to", "has to".
SEMI_AUXILIARIES = _words("going gon used have has had having")
# "He is gone" and "the time was come" are perfects, not passives.
BE_PERFECTS = _words("arrive become come depart die fall flee go happen rise vanish")
# "Go and see him" does not give "go" an object.
PSEUDO_COORDINATORS = _words("come go look rise run sit stand stay stop try turn wait")

# Parsers and annotators waver between particle and adverb for these, so all count as particles.
PARTICLES = _words(
    "about across along apart around aside away back by down forth forward in off on out over "
    "past round through together up"
)
NEGATIONS = _words("not n't n’t never no")
WH_WORDS = _words("how if what when where whether which who whom whose why")
GAP_OPENERS = _words("as than what whatever which whichever who whoever whom")
RELATIVE_PRONOUNS = _words("that which who whom")
# "The day he left" has no gap for an object.
ADVERBIAL_ANTECEDENTS = _words(
    "date day evening hour instant manner minute moment morning night place reason time way year"
)
# In "some of the letters" the argument is the letters.
PARTITIVES = _words("couple half kind lot majority number part piece plenty portion rest sort")

PREPOSITION_SPELLINGS = grammar("en").same
COMPLEX_PREPOSITIONS = _words(
    "as_result_of by_means_of by_reason_of by_virtue_of for_purpose_of for_sake_of "
    "in_accordance_with in_addition_to in_case_of in_compliance_with in_connection_with "
    "in_consultation_with in_front_of in_lieu_of in_relation_to in_respect_of "
    "in_spite_of on_account_of on_basis_of on_behalf_of with_regard_to with_respect_to"
)
PREPOSITIONAL_ADVERBS = _words("due instead prior pursuant subject")
# No verb selects these, so they stay out of frames. Complex prepositions stay out too.
ADJUNCT_PREPOSITIONS = grammar("en").adjunct
# Those that take a gerund as a complement: "prevent from going", "insist on going".
GERUND_PREPOSITIONS = _words("about against as at for from in into of on to with")

PRONOUN_TYPES = grammar("en").pronoun

FUNCTION_WORDS = PARTICLES.union(
    WH_WORDS,
    GERUND_PREPOSITIONS,
    PRONOUN_TYPES,
    _words(
        "a after all an and any before between but each every his it its my no nothing or our "
        "some something that the their there this toward under upon within without your"
    ),
)
