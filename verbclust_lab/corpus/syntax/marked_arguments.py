"""The arguments of a clause in a language other than English, each with its case and adposition."""

from collections.abc import Mapping

from verbclust_lab.corpus.syntax import clauses
from verbclust_lab.corpus.syntax.adjuncts import is_adjunct
from verbclust_lab.corpus.syntax.arguments import UNSPOKEN, Argument, is_agent
from verbclust_lab.corpus.syntax.case_marking import Flag, flag
from verbclust_lab.corpus.syntax.predicates import is_serial
from verbclust_lab.corpus.trees import morphemes, pronouns
from verbclust_lab.corpus.trees.nouns import ENTITY, PRONOUN, SPEAKER, UNTYPED, Noun, describe
from verbclust_lab.corpus.trees.tree import SUBJECTS, Tree
from verbclust_lab.uses.frames.codings import ADJUNCT, ARGUMENT, CORE, Part

_OBLIQUES = {"obl": "", "obl:arg": ARGUMENT, "obl:mod": ADJUNCT, "obl:tmod": ADJUNCT}
_CLITICS = ("expl", "expl:pv", "expl:comp")
_PHRASES = frozenset({*_OBLIQUES, "iobj", "obj", "obl:agent"})
_READ = _PHRASES | {*_CLITICS, "advcl", "advmod", "nsubj"}
_UNMARKED = Flag("", "")


def marked_clause(
    tree: Tree, verb: int, passive: bool, complement: str, overrides: Mapping[str, str]
) -> tuple[list[Argument], list[Part], str, int]:
    """Give the arguments, their parts of a frame, the complement, and any reflexive's word."""
    reader = _Reader(tree, verb, passive, overrides)
    dependents = [child for child in tree.children[verb] if tree.relations[child] in _READ]
    # The first verb of a compound leaves its objects to hang from the second.
    if is_serial(tree, verb) and verb < tree.heads[verb]:
        shared = tree.children[tree.heads[verb]]
        if tree.child(verb, ("obj",)) is None:
            dependents += [c for c in shared if c < verb and tree.relations[c] in ("obj", "iobj")]
        dependents += [c for c in shared if c < verb and tree.relations[c] in _OBLIQUES]
    for word in dependents:
        reader.dependent(word)
    if tree.grammar.enclitic:
        reader.enclitics(complement)
    if passive:
        reader.promoted_object(complement)
    else:
        # The noun that a Finnish agent participle modifies is its object.
        if tree.feature(verb, "PartForm") == "Agt" and tree.relations[verb] == "acl":
            reader.object("obj", tree.heads[verb])
        reader.subject()
        if not complement and not reader.has("obj") and not reader.has("iobj"):
            shared_object = clauses.shared_object(tree, verb)
            if shared_object is not None:
                reader.dependent(shared_object)
    # Only a hearer stands beside a finite clause. That of "the hope that …" is the noun's own.
    if complement == "S" and any(a.relation == "obj" and _is_thing(a) for a in reader.arguments):
        complement = ""
    order = ("subj", "iobj", "obj", "obl")
    arguments = sorted(reader.arguments, key=lambda argument: order.index(argument.relation))
    if "arguments-last" in tree.grammar.traits:
        reader.parts.reverse()
    parts = list(dict.fromkeys(reader.clitics)) + reader.parts
    return arguments, parts, complement, reader.reflexive


def _is_thing(argument: Argument) -> bool:
    return bool(argument.noun.head) and argument.noun.concept not in ("HUMAN_ENTITY", ENTITY)


class _Reader:
    def __init__(self, tree: Tree, verb: int, passive: bool, overrides: Mapping[str, str]) -> None:
        self.tree, self.verb, self.passive, self.overrides = tree, verb, passive, overrides
        self.grammar = tree.grammar
        self.arguments: list[Argument] = []
        self.parts: list[Part] = []
        self.clitics: list[Part] = []
        self.reflexive = UNSPOKEN
        self.impersonal = False

    def has(self, relation: str) -> bool:
        return any(argument.relation == relation for argument in self.arguments)

    def _add(self, relation: str, word: int, marks: Flag = _UNMARKED, status: str = "") -> None:
        word = clauses.referent(self.tree, self.verb, word)
        noun = describe(self.tree, word, self.overrides)
        marker = str(marks) if relation == "obl" or status else ""
        self.arguments.append(Argument(relation, marker, noun, status == ADJUNCT, word, marks.case))

    def dependent(self, word: int) -> None:
        tree = self.tree
        relation = tree.relations[word]
        if relation in ("advmod", "advcl") and morphemes.is_adverbial_noun(tree, word):
            relation = "obl"
        if self._is_dummy(word, relation):
            self.clitics.append(Part("clitic", self.grammar.dummy[tree.lemma(self.verb)]))
            self.impersonal = True
        elif pronouns.hides_a_dative(tree, self.verb, tree.forms, word):
            self._weak_dative(PRONOUN, word)
        elif relation in _CLITICS:
            self._clitic(word, relation)
        elif relation == "obl:agent" and self.passive:
            self._add("subj", word)
        elif relation in _PHRASES and not pronouns.goes_with_the_object(tree, word):
            self._phrase(word, relation, flag(tree, word))

    def _is_dummy(self, word: int, relation: str) -> bool:
        """Recognise the word that makes another verb of "es gibt" and "il y a"."""
        dummy = self.grammar.dummy.get(self.tree.lemma(self.verb))
        if dummy is None or (relation == "obj" and dummy not in self.grammar.clitic):
            return False
        return dummy in (self.tree.lemma(word), pronouns.spelling(self.tree, word))

    def enclitics(self, complement: str) -> None:
        """Read the pronouns that are written on the verb or its auxiliaries: "doverlo dire"."""
        tree, grammar = self.tree, self.grammar
        hosts = [self.verb, *(c for c in tree.children[self.verb] if tree.relations[c] == "aux")]
        clausal = complement in ("S", "WH", "QUOTE")
        clitics = [c for host in hosts for c in tree.feature(host, "Enclitics").split()]
        # The last is the object, if any is: "darglielo".
        for at, clitic in reversed(list(enumerate(clitics))):
            kind = grammar.pronoun[clitic]
            personal = kind.startswith(("1", "2"))
            if pronouns.hides_a_dative(tree, self.verb, clitics, at):
                self._weak_dative(PRONOUN)
            elif grammar.speaker.get(clitic, kind) in ("refl", pronouns.person(tree, self.verb)):
                self.clitics.append(Part("refl"))
            elif kind == "clitic":
                self.clitics.append(Part("clitic", clitic))
            elif self.has("obj") or pronouns.is_dative(tree, self.verb, kind, clausal):
                self._weak_dative(SPEAKER if personal else PRONOUN)
            else:
                self.arguments.append(Argument("obj", "", SPEAKER if personal else PRONOUN))
                self.parts.append(Part("obj"))

    def _clitic(self, word: int, relation: str) -> None:
        spellings = {pronouns.spelling(self.tree, word), self.tree.lemma(word)}
        inherent = sorted(spellings & self.grammar.clitic, key=self.tree.lemma(word).__ne__)
        pronominal = relation == "expl:pv" or pronouns.kind_of(self.tree, word)[:1].isdigit()
        if pronouns.is_reflexive(self.tree, self.verb, word) or (pronominal and not inherent):
            self._reflexive(word, self.tree.feature(word, "Case") == "Dat")
        elif inherent:
            self.clitics.append(Part("clitic", inherent[0]))

    def _reflexive(self, word: int, dative: bool) -> None:
        self.reflexive = word
        self.clitics.append(Part("refl", "", "Dat" if dative else ""))

    def _weak_dative(self, noun: Noun, word: int = UNSPOKEN) -> None:
        self.arguments.append(Argument("iobj", self.grammar.dative, noun, word=word))
        self.parts.append(Part("obl", self.grammar.dative, "", CORE))

    def _phrase(self, word: int, relation: str, marks: Flag) -> None:
        grammar, cases = self.grammar, marks.case.split(",")
        if relation == "obj" and marks.adposition in grammar.object:
            marks = Flag("", "" if len(cases) > 1 else marks.case)
        status = _OBLIQUES.get(relation, CORE)
        if not status or relation == "obl:mod":
            plain = is_adjunct(self.tree, self.verb, word, marks, self.overrides)
            status = ADJUNCT if plain else ""
        bare = not marks.adposition and status != ADJUNCT
        dative = bare and (cases == ["Dat"] or (relation != "obj" and "Dat" in cases))
        if bare and (dative or status) and pronouns.is_reflexive(self.tree, self.verb, word):
            # Spanish "se" has one shape for both cases, so only an object shows it to be dative.
            beside = relation == "iobj" and self.tree.child(self.verb, ("obj",)) is not None
            self._reflexive(word, cases == ["Dat"] or (beside and cases != ["Acc"]))
        elif grammar.dative and (dative or (bare and relation == "iobj")):
            # French "lui" is "à Marie" in another shape.
            self._oblique("iobj", word, Flag(grammar.dative, ""), CORE)
        elif dative:
            self.object("iobj", word, "Dat")
        elif bare and status == CORE and relation != "obl:agent":
            self.object(relation, word, marks.case)
        elif self.passive and not self.has("subj") and self._is_agent(word, marks):
            self._add("subj", word)
        else:
            dative = bool(grammar.dative) and marks.adposition == grammar.dative
            # Where an adposition marks the dative, the pronoun's case adds nothing to it.
            case = "" if dative or len(cases) > 1 else marks.case
            status = CORE if dative and not status else status
            recipient = dative and relation == "iobj"
            self._oblique("iobj" if recipient else "obl", word, marks._replace(case=case), status)

    def _is_agent(self, word: int, marks: Flag) -> bool:
        tree = self.tree
        noun = describe(tree, word, self.overrides)
        labelled = tree.child(self.verb, ("obl:agent",)) is not None
        return not labelled and is_agent(tree, marks.adposition or marks.case, noun)

    def object(self, relation: str, word: int, case: str = "") -> None:
        self._add(relation, word, Flag("", case))
        usual = not self.grammar.object.isdisjoint(case.split(","))
        self.parts.append(Part(relation, "", "" if usual else case))

    def _oblique(self, relation: str, word: int, marks: Flag, status: str) -> None:
        self._add(relation, word, marks, status)
        self.parts.append(Part("obl", *marks, status))

    def subject(self) -> None:
        tree, verb = self.tree, self.verb
        own = tree.child(verb, SUBJECTS)
        if self.impersonal:
            return
        if own is not None:
            marks = flag(tree, own)
            self._add("subj", own, Flag("", marks.case))
            unusual = Flag(*("" if self._usual_for_subject(mark) else mark for mark in marks))
            if unusual != _UNMARKED:
                self.parts.append(Part("subj", *unusual))
        elif pronouns.person(tree, verb).startswith(("1", "2")):
            self.arguments.append(Argument("subj", "", SPEAKER))
        elif (inherited := self._inherited()) is not None:
            self._add("subj", inherited)

    def _usual_for_subject(self, mark: str) -> bool:
        # A genitive or accusative subject comes with a non-finite form, and not with the verb.
        shape = self.tree.feature(self.verb, "VerbForm")
        nonfinite = shape not in ("Fin", "") and self.tree.relations[self.verb] != "root"
        return not self.grammar.subject.isdisjoint(mark.split(",")) or (
            nonfinite and mark in ("Gen", "Acc", "Abl")
        )

    def _inherited(self) -> int | None:
        tree, verb = self.tree, self.verb
        if tree.child(verb, ("expl:impers",)) is not None:
            return None
        relation, head = tree.relations[verb], tree.heads[verb]
        shape = tree.feature(verb, "VerbForm")
        # "The decision to charge" and "the year that [it] began" do not name the subject.
        concept = relation == "acl" and describe(tree, head, self.overrides).concept
        if concept == "TEMPORAL_ENTITY" or (relation == "acl" and shape in ("Inf", "Fin")):
            return None
        if relation != "advcl":
            subject = clauses.surface_subject(tree, head if is_serial(tree, verb) else verb)
        else:
            # An adverbial clause that could stand alone need not share the main clause's subject.
            subject = None if shape == "Fin" else tree.child(head, SUBJECTS)
            if subject is None or (subject > verb and "drops-arguments" in tree.grammar.traits):
                return None
            subject = clauses.referent(tree, head, subject)
        # In "the work that [he] presents" the noun is spoken for.
        return None if any(argument.word == subject for argument in self.arguments) else subject

    def promoted_object(self, complement: str) -> None:
        """Read the subject of a passive as the object that it is in the active."""
        tree, verb = self.tree, self.verb
        own = tree.child(verb, SUBJECTS)
        relation = "iobj" if self.has("obj") else "obj"
        if own is not None:
            marks = flag(tree, own)
            if marks.case == "Dat" and not marks.adposition:
                relation = "iobj"
            self.object(relation, own, "" if marks.case in self.grammar.subject else marks.case)
            return
        if self.has("obj") or complement in ("S", "WH"):
            return
        traits = self.grammar.traits
        modifier = tree.relations[verb] in ("acl", "acl:relcl", "amod")
        inherited = self._inherited() if modifier or "impersonal-voice" not in traits else None
        gerundive = bool(self.grammar.gerundive) and tree.feature(verb, "VerbForm") == "Inf"
        personal = gerundive or "impersonal-passive" not in traits
        if inherited is not None:
            self.object("obj", inherited)
        elif personal and tree.child(verb, ("expl", "expl:pass")) is None:
            self.arguments.append(Argument("obj", "", UNTYPED, word=UNSPOKEN))
            self.parts.append(Part("obj"))
