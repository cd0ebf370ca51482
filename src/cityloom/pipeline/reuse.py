"""Finding the shards and overviews that a store already holds, from their receipts."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from threading import Semaphore

from cityloom.base.errors import MissingFileError
from cityloom.pipeline.overviews import Lookup, family, overview_digests
from cityloom.pipeline.plans import Plan
from cityloom.pipeline.records import TaskRecords
from cityloom.pipeline.threads import in_order
from cityloom.results.treefile import TreeFile
from cityloom.storage import receipts
from cityloom.storage.listings import PathIndex, spooled_entries
from cityloom.storage.manifest import SHARD_PATH, ShardRecord, digest, is_named_for
from cityloom.storage.receipts import Receipt
from cityloom.storage.store import Pool

NEW, FORCED = "not built before", "forced"
MISSING, DAMAGED = "a file was missing or cut short", "a file was damaged"
#: How many of a region's receipts are tried, the newest first.
_CANDIDATES = 32
_AT_ONCE, _TREES_AT_ONCE = 256, 4


@dataclass
class Reuse:
    """The records of the tasks that need no building, by index, and how many of the other shards had each reason."""

    records: TaskRecords = field(default_factory=TaskRecords)
    reasons: Counter[str] = field(default_factory=Counter)

    def paths(self) -> Iterator[str]:
        """Every file that is reused."""
        for record in self.records.values():
            yield from (*record.shared, *(file.path for file in record.files))


def find_reusable(plan: Plan, store: Pool, force: bool = False, even_damaged: bool = False) -> Reuse:
    """`store.digest` is asked about every file that is reused, receipts included.

    `even_damaged` is for a caller that builds damaged files again before it publishes them.
    """
    if force:
        return Reuse(reasons=Counter({FORCED: plan.shards}))
    reuse = Reuse()
    for stage in plan.stages:
        # What a child that is yet to be built will hold is not known, so its ancestors are built too.
        tasks = [task for task in stage if all(child in reuse.records for child in plan.children(task))]
        if not tasks:
            continue
        finder = _Finder(plan, store, plan.level(stage[0]), reuse.records, even_damaged)
        listed = _ReceiptListing(store, finder.family)
        asked = ((task, listed.of(plan.region(task))) for task in tasks)
        for task, found in zip(tasks, in_order(finder.find, asked, _AT_ONCE), strict=True):
            if not isinstance(found, str):
                reuse.records[task] = found
            elif task < plan.shards:
                reuse.reasons[found] += 1
    return reuse


def find_among(plan: Plan, task: int, paths: Sequence[str], records: Lookup, store: Pool) -> ShardRecord | None:
    """A task's record, if one of these receipts is its own. Its files may be damaged."""
    children = plan.children(task) if paths else ()
    found = dict(zip(children, records(children), strict=True)) if children else {}
    record = _Finder(plan, store, plan.level(task), found, even_damaged=True).find((task, paths))
    return None if isinstance(record, str) else record


class _ReceiptListing:
    """The receipts of one family."""

    def __init__(self, store: Pool, family: str) -> None:
        self._entries, self._rows = spooled_entries(), PathIndex()
        for row, entry in enumerate(store.entries(receipts.folder(family))):
            self._entries.append(entry)
            if region := receipts.region_of(entry.path):
                self._rows.note(f"{region[0]}_{region[1]}", row)

    def of(self, region: tuple[int, int]) -> list[str]:
        """A region's, the newest first."""
        entries = [self._entries[row] for row in self._rows.numbers(f"{region[0]}_{region[1]}")]
        return [entry.path for entry in sorted(entries, key=lambda found: -found.modified)]


class _Finder:
    """Looks for the tasks of one level. `found` has the records of their children."""

    def __init__(
        self, plan: Plan, store: Pool, level: int, found: Mapping[int, ShardRecord], even_damaged: bool
    ) -> None:
        self._plan, self._store, self.family, self._found = plan, store, family(plan, level), found
        self._needs, self._even_damaged = plan.dependencies, even_damaged
        self._shared_digest = cache(store.digest)
        self._has_selectors, self._searching = bool(plan.spec.edit or plan.spec.attach), Semaphore(_TREES_AT_ONCE)

    def find(self, asked: tuple[int, Sequence[str]]) -> ShardRecord | str:
        """A task's record among some receipts, or why it has none: the first difference from the nearest one."""
        task, paths = asked
        nearest: list[str] | None = None
        for path in paths[:_CANDIDATES]:
            try:
                data = self._store.read(path)
            except MissingFileError:
                continue
            receipt = Receipt.parse(path, data)
            changes = self._changes(task, receipt) if receipt else [MISSING]
            if receipt and not changes:
                if not isinstance(found := self._record(receipt, data), str):
                    return found
                changes = [found]
            nearest = changes if nearest is None or len(changes) < len(nearest) else nearest
        return nearest[0] if nearest else NEW

    def _changes(self, task: int, receipt: Receipt) -> list[str]:
        children = [self._found[child] for child in self._plan.children(task)]
        then = receipt.digests
        now = overview_digests(self._plan, children) if children else self._digests(task, receipt)
        # What only one of them has follows from a rule that changed, unless it is a rule that has gone.
        telling = [label for label in then if label in now or label in receipt.consulted.goals]
        labels = [label for label in telling if then[label] != now.get(label)]
        return [f"{label} changed" for label in labels or sorted(then.keys() ^ now.keys())]

    def _digests(self, shard: int, receipt: Receipt) -> dict[str, str]:
        """The tree is read only if nothing else has changed, and the receipt leaves a doubt about some selector."""
        digests = partial(self._needs.digests, shard, receipt.consulted, receipt.shard)
        if (found := digests()) != receipt.digests or not self._has_selectors:
            return found
        with self._searching:
            return digests(cache(partial(self._tree, receipt.shard)))

    def _tree(self, record: ShardRecord) -> TreeFile | None:
        path = record.layer("tree")[0].path
        try:
            data = self._store.read(path)
        except MissingFileError:
            return None
        return TreeFile(data) if is_named_for(path, digest([data])[1]) else None

    def _record(self, receipt: Receipt, data: bytes) -> ShardRecord | str:
        own = receipts.record(self.family, receipt.shard.region, data)
        for path, size in dict([*receipt.sizes(), (own.path, own.bytes)]).items():
            digest_of = self._shared_digest if path in receipt.shard.shared else self._store.digest
            found = digest_of(path) if SHARD_PATH.fullmatch(path) else None
            if found is None or (found[0] != size and not self._even_damaged):
                return MISSING
            if not (self._even_damaged or is_named_for(path, found[1])):
                return DAMAGED
        diagnostics = self._needs.diagnostics(receipt.consulted, receipt.remarks)
        return receipt.shard.model_copy(
            update={"files": [*receipt.shard.files, own], "diagnostics": diagnostics, "reused": True}
        )
