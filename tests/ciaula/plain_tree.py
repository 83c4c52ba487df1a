"""CIAULA as the equations read: every utility is counted afresh, in exact fractions."""

import random
from collections import Counter
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

import pandas as pd


class Instance(NamedTuple):
    number: int
    verb: str
    pairs: frozenset


@dataclass(eq=False)
class Node:
    members: list
    children: list = field(default_factory=list)


@lru_cache(maxsize=1024)
def sum_of_squared_shares(members):
    counts = Counter(pair for member in members for pair in member.pairs)
    return Fraction(sum(count**2 for count in counts.values()), len(members) ** 2)


def category_utility(partition):
    everyone = frozenset().union(*partition)
    within = sum(len(part) * sum_of_squared_shares(frozenset(part)) for part in partition)
    return (within / len(everyone) - sum_of_squared_shares(everyone)) / len(partition)


def verbs_of(node):
    return {member.verb for member in node.members}


class PlainTree:
    def __init__(self, nu, scaled=True, split_verbs=False):
        self.nu, self.scaled, self.split_verbs = Fraction(str(nu)), scaled, split_verbs
        self.root = None
        self.moves = Counter()

    def fit(self, instances):
        for instance in instances:
            self.root = self.add(self.root, instance) if self.root else Node([instance])
        return self

    def utility(self, node, classes, host, instance):
        """Equation 7 for these classes, with the instance in host, which may be empty."""
        partition = [c.members for c in classes if c is not host] + [[*host.members, instance]]
        factor = (len(node.members) + 1) * len(node.children) if self.scaled else 1
        same = sum(member.verb == instance.verb for member in host.members)
        inertia = Fraction(same, max(1, len(host.members)))
        return self.nu * factor * category_utility(partition) + (1 - self.nu) * inertia

    def ranked(self, node, classes, hosts, instance):
        scored = [(self.utility(node, classes, host, instance), host) for host in hosts]
        return sorted(scored, key=lambda entry: (-entry[0], min(entry[1].members)))

    def stay_together(self, members):
        kinds = {(m.verb, m.pairs) if self.split_verbs else m.verb for m in members}
        return len(kinds) == 1

    def add(self, node, instance):
        """Return the node that stands in this one's place once the instance is in."""
        patterns = {member.pairs for member in node.members}
        if self.stay_together([*node.members, instance]):
            return Node([*node.members, instance])
        if not node.children or (len(patterns) == 1 and instance.pairs not in patterns):
            self.moves["fork"] += 1
            return Node([*node.members, instance], [node, Node([instance])])
        if len(patterns) == 1:
            self.moves["side by side"] += 1
            hosts = [child for child in node.children if instance.verb in verbs_of(child)]
            host = min(hosts, key=lambda child: min(child.members), default=None)
            return self.enter(node, node.children, host, instance)

        children = node.children
        (top, best), (_, second), *_ = self.ranked(node, children, children, instance)
        options = [
            (top, "insert", children, best),
            (self.utility(node, children, Node([]), instance), "new", children, None),
        ]
        if len(children) > 2:
            fuse = self.stay_together(best.members + second.members)
            merged = Node(best.members + second.members, [] if fuse else [best, second])
            classes = [c for c in children if c not in (best, second)] + [merged]
            utility = self.utility(node, classes, merged, instance)
            options.append((utility, "fuse" if fuse else "merge", classes, merged))
        if best.children and len({member.pairs for member in best.members}) > 1:
            classes = [c for c in children if c is not best] + best.children
            utility = self.ranked(node, classes, best.children, instance)[0][0]
            options.append((utility, "split", classes, None))
        _, move, classes, host = max(options, key=lambda option: option[0])
        self.moves[move] += 1
        if move == "split":
            return self.add(Node(node.members, classes), instance)
        return self.enter(node, classes, host, instance)

    def enter(self, node, classes, host, instance):
        entered = self.add(host, instance) if host else Node([instance])
        return Node([*node.members, instance], [c for c in classes if c is not host] + [entered])

    def classes(self):
        found, waiting = set(), [self.root]
        while waiting:
            node = waiting.pop()
            found.add(frozenset(member.number for member in node.members))
            waiting += node.children
        return found


def random_instances(seed, n, verbs=6, roles=3, types=3):
    """Few verbs and few pairs, so that ties and identical instances are common."""
    rng = random.Random(seed)
    return [
        Instance(
            number,
            f"v{rng.randrange(verbs)}",
            frozenset(
                (f"R{role}", f"T{rng.randrange(types)}")
                for role in range(roles)
                if rng.random() < 0.6
            ),
        )
        for number in range(n)
    ]


def as_table(instances):
    rows = [
        (instance.number, instance.verb, role, kind)
        for instance in instances
        for role, kind in sorted(instance.pairs) or [("", "")]
    ]
    return pd.DataFrame(rows, columns=["instance", "verb", "role", "type"])


def classes_of(tree):
    return {frozenset(found.instances) for found in tree.classes()}
