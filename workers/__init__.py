"""The Celery workers, which run the pipeline's three steps under the scheduler's leases."""
