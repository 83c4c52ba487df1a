"""Read as steps the origins that formats 1 and 2 stored, in analyses and in CIAULA's trees."""

from collections.abc import Mapping
from typing import Any

from verbclust_lab.steps.places import located
from verbclust_lab.steps.record import Step, Steps, from_json, reading, recorded

# Senses as format 2 found and named them.
OLD_SENSES = Step("senses", {}, {"format": 2})


def is_old_senses(step: Step) -> bool:
    return step.found == OLD_SENSES.found


def of_uses(origin: Mapping[str, Any]) -> Steps:
    """Read the way to some uses, and to the table that was counted from them if there is one."""
    steps = [reading({**origin, "format": 2}, origin["name"], origin["fingerprint"])]
    for call, options in origin["steps"]:
        old = OLD_SENSES.found if call == "senses" else located(options.get("model"))
        if call == steps[-1].call == "reframe":
            options = {**steps.pop().options, **options}
        # None takes a choice back. Where there is none to take back, the folder's default stands.
        made = {"per_verb", *(name for step in steps for name in step.options if call == "reframe")}
        kept = dict.fromkeys(made & options.keys()) | dict(recorded(call, options).options)
        steps.append(Step(call, kept, old))
    if "verbs" in origin:
        steps.append(Step("verbs", origin["verbs"]))
        subset = recorded("subset", {"verbs": origin.get("kept"), "family": origin.get("family")})
        steps += [subset] * bool(subset.options)
    return from_json(steps)


def of_file(origin: Mapping[str, Any]) -> Steps:
    """Read the call to ``read_verbs`` that gave a table, with its gold classes and vectors."""

    def read(call: str, file: Mapping[str, Any] | None) -> Step:
        if file is None:
            return Step(call if call == "gold" else "made")
        return recorded(call, {"source": file["path"]} | file["options"])

    added = [read(call, origin[call]) for call in ("gold", "vectors") if call in origin]
    return (read("read_verbs", origin), *added)
