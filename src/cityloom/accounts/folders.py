"""Where a job's files lie in the service's store."""

from dataclasses import dataclass

from cityloom.storage import Store

SPEC = "spec.json"


def plan_file(engine: str) -> str:
    """Named by its engine, so that a late worker of another version cannot replace the plan that the job pinned."""
    return f"plan-{engine}"


@dataclass(frozen=True)
class JobFolders:
    """The three places of one job."""

    store: Store
    account: str
    job: str

    @property
    def inputs(self) -> Store:
        """The spec and the plan."""
        return self.store.child(f"accounts/{self.account}/jobs/{self.job}")

    @property
    def root(self) -> Store:
        """The result's manifest, tileset and preview."""
        return self.inputs.child("result")

    @property
    def pool(self) -> Store:
        """The shard files of all the account's jobs."""
        return self.store.child(f"accounts/{self.account}/pool")
