"""Accounts, as the API shows them."""

from pydantic import BaseModel


class Balance(BaseModel):
    """An account's energy. It refills until `available` plus `reserved` reaches `capacity`."""

    available: int
    reserved: int
    capacity: int
    refill_per_hour: int


class Me(BaseModel):
    """The account that a token belongs to."""

    username: str
    energy: Balance
