"""Interactive editing of a class map. A stroke is one drawn feature: paint, exclusion, contact, fault or bedding."""
