from balance.cli import console


def goals() -> None:
    """The goal language on one screen.

    \b
    Example:
      balance goals
    """
    from balance.reporting.workbench.crib import crib

    console.result(crib())
