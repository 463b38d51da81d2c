"""What `tune` answers with: the changes, and the deck before and after."""

from collections.abc import Iterable
from pathlib import Path

from balance.decks.deck import TaskDeck
from balance.games.zocken.analysis import TaskAnalysis
from balance.games.zocken.play.setup import bot_names
from balance.games.zocken.tuning import Brief, Proposal
from balance.views.answer import Answer, finding_records
from balance.views.page import Finding, Findings
from balance.views.tasks.cards import about_tasks, input_warnings, task_notices
from balance.views.tasks.tuning import changes, comparison, figures, tuning_findings


def tune_answer(
    tasks: TaskAnalysis,
    brief: Brief,
    proposal: Proposal,
    part: TaskDeck,
    out: Path | None,
    write_warnings: Iterable[str],
) -> Answer:
    """`part` is the one file that was tuned."""
    others = tuple(each for each in tasks.deck.files if each is not part)
    warnings = [*input_warnings(tasks), *(Finding("warning", text) for text in write_warnings)]
    table = changes(proposal, tasks.names)
    findings = tuning_findings(proposal, brief, tasks.names, out, others)
    bots = list(bot_names(brief.bots))
    document = about_tasks(tasks) | {
        "out": str(out),
        "tuned": part.name,
        "vary": sorted(brief.vary),
        "games": brief.games if proposal.before.outcome else 0,
        "expert_games": proposal.after.judged.games if proposal.after.judged else 0,
        "bots": bots,
        "seed": tasks.run.seed,
        "changes": table.records(),
        "before": figures(proposal.before),
        "after": figures(proposal.after),
        "findings": finding_records(findings),
        "warnings": finding_records(warnings),
    }
    blocks = (table, comparison(proposal, brief, bots), Findings(findings))
    return Answer(task_notices(tasks), table, document, blocks, tuple(warnings)).on(tasks.deck)
