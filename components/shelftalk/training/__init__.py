"""From a dataset to scored, registered versions and a challenger."""
