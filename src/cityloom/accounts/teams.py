"""Teams. Their grammars alter their members' jobs, so an account joins only by accepting, or by an operator's hand."""

from dataclasses import dataclass

from cityloom.scheduler.database import Database


@dataclass(frozen=True)
class Team:
    """Records hold the `id`, so a later team of the same name inherits nothing."""

    id: str
    name: str


def teams_of(database: Database, account_id: str) -> list[Team]:
    """The teams that an account belongs to, by name. An invitation does not count."""
    names = database.run("accounts/teams_of", account_id)
    return sorted((Team(*pair) for pair in names.items()), key=lambda team: team.name.lower())
