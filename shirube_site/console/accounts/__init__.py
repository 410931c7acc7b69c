"""The services behind getting into the console: invitations, password resets and single sign-on."""
