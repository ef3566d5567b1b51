"""What people do with the service. Role checks live here; nothing here knows HTTP."""
