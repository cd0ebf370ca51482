"""Accounts, as the API shows them."""

from pydantic import BaseModel

#: Lua's numbers are doubles, and these keep sums exact in them and in its JSON.
MOST_ENERGY = 10**12
MOST_BYTES = 2**53
SHORTEST_PASSWORD = 8
LONGEST_PASSWORD = 256
NAME_PATTERN = r"^[A-Za-z0-9][A-Za-z0-9._-]{0,63}$"
NAME_RULE = "a name is 1 to 64 ASCII letters, digits, '.', '_' or '-', and begins with a letter or digit"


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
