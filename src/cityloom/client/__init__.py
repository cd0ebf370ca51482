"""The service from Python."""

from cityloom.client.client import Client
from cityloom.client.download import download_link
from cityloom.client.session import RefusedError, ServiceError

__all__ = ["Client", "RefusedError", "ServiceError", "download_link"]
