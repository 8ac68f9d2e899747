"""Dou Dizhu, in which two farmers try to shed their cards before the landlord does."""
