# Amazon's requirements for product titles, as of January 2025. Books, music and video are exempt from them, and some
# categories allow fewer characters. docs/reference/policy.md explains the keys.
format: 1
extends: common
sources:
  # The length, promotional phrases and signs.
  - https://sellercentral-europe.amazon.com/help/hub/reference/external/201100890
  # Capitals and praise such as "Best Seller". Amazon advises against these, and does not hide a listing for them.
  - https://sellercentral.amazon.com/gp/help/external/help.html?itemID=YTR6SYGFA5E3EQC
  # A report of the announcement: repeated words, and the exception for signs in a brand's name.
  - https://forestleopard.com/knowledgedetail/Amazon-US-announcement--the-ne
max_characters: 200
forbidden_signs: "!$?_{}^¬¦"
signs_only_with_numbers: "~#<>*"
max_uses_of_a_word: 2
