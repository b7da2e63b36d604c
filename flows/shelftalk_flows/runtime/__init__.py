"""What flows run on: Prefect's and Dask's servers, deployments, and the services of `up`."""
