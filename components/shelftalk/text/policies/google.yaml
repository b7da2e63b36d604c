# Google Merchant Center's rules for the title attribute. docs/reference/policy.md explains the keys.
format: 1
extends: common
sources:
  # The length, and that variants must be told apart.
  - https://support.google.com/merchants/answer/6324415
  # Capitals, and the exceptions for acronyms and trademarks.
  - https://support.google.com/merchants/answer/3092694
  # A summary of Google Shopping's editorial policy: exclamation marks, repeated signs and repeated words.
  - https://www.prestosell.com/google-shopping-key-policies-your-product-data-titles-descriptions/
max_characters: 150
forbidden_signs: "!"
# Google forbids gimmicky repetition and gives no number, so this one is Amazon's.
max_uses_of_a_word: 2
