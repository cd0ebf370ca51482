"""The shapes of the API's requests and answers, which the service and the client share."""
