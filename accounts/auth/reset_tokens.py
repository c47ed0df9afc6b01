from allauth.account.forms import EmailAwarePasswordResetTokenGenerator


class ResetTokens(EmailAwarePasswordResetTokenGenerator):
    """A token is bound to the account's id, password hash and addresses."""

    key_salt = "accounts.reset_tokens"  # not Django's, under which links were mailed to unconfirmed addresses
