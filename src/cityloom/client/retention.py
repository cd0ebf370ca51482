"""`Client`'s call for operators who collect unused files."""

from cityloom.client.calls import Calls, segment
from cityloom.wire.retention import Collected


class RetentionCalls(Calls):
    def collect(self, username: str, *, dry_run: bool = False) -> Collected:
        """Delete an account's expired jobs, and its files that nothing refers to. Look at the report's `problem`."""
        return self._call(Collected, "POST", f"/v1/admin/accounts/{segment(username)}/collect", {"dry_run": dry_run})
