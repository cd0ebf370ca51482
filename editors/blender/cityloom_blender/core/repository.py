"""A service's grammars: listing, fetching, saving and deleting."""

import re
import tempfile
from collections.abc import Mapping
from pathlib import Path
from urllib.parse import quote, urlencode

from .errors import PlainError
from .order import GrammarText, Table
from .session import RefusedError, Session
from .task import Progress
from .uploads import sha256_of, upload_files_of

_PAGE = 50
_NAME = "[a-z0-9_][a-z0-9_-]{0,63}"


def page_of_grammars(session: Session, filters: Mapping[str, str], progress: Progress) -> Table:
    """`filters` are the API's `name`, `tag`, `source` and `cursor`. Those that are empty are left out."""
    query = {name: value for name, value in filters.items() if value} | {"limit": str(_PAGE)}
    return dict(session.call("GET", f"/v1/grammars?{urlencode(query)}", progress))


def pull(session: Session, name: str, beside: Path | None, progress: Progress) -> tuple[Table, Path | None]:
    """The newest version, and the folder in `beside` that now has its models and images, if it has any."""
    grammar: Table = session.call("GET", _path(name), progress)
    if name.startswith("library/"):  # as it is stored, it imports helpers that a user's grammar cannot
        grammar |= session.call("GET", f"/v1/language/templates/{quote(name.partition('/')[2])}", progress)
    if not grammar["files"]:
        return grammar, None
    if beside is None:
        raise PlainError(f"{name} has models or images, which go beside the .blend file. Save it first.")
    folder = beside / re.sub(r"[^\w-]", "-", f"{name}-{grammar['version']}")
    wanted = {}
    for file, sha256 in grammar["files"].items():
        if re.search(r"(^|/)\.|^/|[\\:]|\.py$", file, re.IGNORECASE):
            raise PlainError(f"{name} has a file named {file!r}, which is not safe to write.")
        if not (folder / file).exists():
            wanted[file] = sha256
        elif sha256_of(folder / file) != sha256:
            raise PlainError(f"{folder / file} has changes that would be lost. Move it away first.")
    with tempfile.TemporaryDirectory(dir=beside, prefix=".cityloom-") as staging:
        drafts = {file: Path(staging, str(number)) for number, file in enumerate(wanted)}
        for file, draft in drafts.items():
            session.download(f"{_path(name)}/files/{quote(file)}?version={grammar['version']}", draft, progress)
            if sha256_of(draft) != wanted[file]:
                raise PlainError(f"{file} of {name} arrived damaged. Try again.")
        for file, draft in drafts.items():
            (folder / file).parent.mkdir(parents=True, exist_ok=True)
            draft.replace(folder / file)
    return grammar, folder


def push(session: Session, grammar: GrammarText, name: str, base_version: int, progress: Progress) -> Table:
    """Save it as the user's `name`. If it came from that grammar, it replaces `base_version` and no later one."""
    if not re.fullmatch(_NAME, name):
        raise PlainError("A grammar's name is 1 to 64 lower-case letters, digits, '_' or '-'.")
    full_name = f"{session.call('GET', '/v1/me', progress)['username'].lower()}/{name}"
    body = {
        "source": grammar.source,
        "files": upload_files_of(session, grammar, progress, with_imported=False),
        "base_version": base_version if grammar.replaces == full_name else 0,
    }
    try:
        return dict(session.call("PUT", _path(full_name), progress, body))
    except RefusedError as error:
        if error.status == 409:
            raise PlainError(
                f"{full_name} has a version that this text did not come from. Download it first."
            ) from None
        raise


def delete(session: Session, name: str, progress: Progress) -> None:
    session.call("DELETE", _path(name), progress)


def _path(name: str) -> str:
    return f"/v1/grammars/{quote(name)}"
