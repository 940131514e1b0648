"""The exactly conditioned forest as published by Fouedjio (2021)."""
