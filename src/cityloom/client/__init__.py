"""The service from Python."""

from cityloom.client.client import Client
from cityloom.client.session import ServiceError

__all__ = ["Client", "ServiceError"]
