"""The service's settings, from CITYLOOM_* environment variables. docs/service.md lists them."""

from typing import Annotated, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from cityloom.diagnostics import Diagnostic
from cityloom.errors import InputError


def _check_redis_url(url: str) -> str:
    parts = urlsplit(url)
    database = parts.path.removeprefix("/") or "0"
    if parts.scheme not in ("redis", "rediss") or not parts.hostname or parts.port == 0 or not database.isdecimal():
        raise ValueError("must look like redis://HOST:PORT/0")
    return url


class RedisSettings(BaseSettings):
    """What every part of the service needs."""

    model_config = SettingsConfigDict(env_prefix="CITYLOOM_", env_ignore_empty=True, frozen=True)

    redis_url: Annotated[str, AfterValidator(_check_redis_url)]

    @classmethod
    def load(cls) -> Self:
        """Read the environment. Errors name the variable and never its value, which may hold a password."""
        try:
            return cls()  # type: ignore[call-arg]
        except ValidationError as error:
            raise InputError(
                *(
                    Diagnostic("error", _explain(problem["type"], problem["msg"]), key=_variable(problem["loc"][0]))
                    for problem in error.errors()
                )
            ) from None


class SchedulerSettings(RedisSettings):
    """The scheduler's. Workers learn the lease's length with each task."""

    lease_seconds: Annotated[float, Field(ge=0.5, le=3600)] = 30
    window: Annotated[int, Field(ge=1, le=500)] = 8


class StoreSettings(RedisSettings):
    """The workers'."""

    store: str


class ApiSettings(StoreSettings):
    """The API's."""

    registration: bool = False
    #: What an account starts with when it registers itself.
    new_capacity: Annotated[int, Field(ge=1, le=10**12)] = 10_000
    new_refill_per_hour: Annotated[int, Field(ge=0, le=10**12)] = 1_000
    new_quota_bytes: Annotated[int, Field(ge=0, le=2**53)] = 5_000_000_000
    logins_per_minute: Annotated[int, Field(ge=1, le=10**6)] = 10
    submissions_per_minute: Annotated[int, Field(ge=1, le=10**6)] = 60
    #: The S3 address as clients reach it. Setting it sends downloads there.
    presign_endpoint: str | None = None
    #: The addresses whose X-Forwarded-For is believed, with commas between.
    trusted_proxies: str = "127.0.0.1"
    metrics_token: str | None = None


def _variable(field: str | int) -> str:
    return f"CITYLOOM_{field}".upper()


def _explain(kind: str, message: str) -> str:
    return "must be set" if kind == "missing" else message.removeprefix("Value error, ").replace("Input should", "must")
