"""The example that `scorewright demo` serves: public loan data and a rule base for it."""
