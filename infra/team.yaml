# The settings of compose.yaml's flows. Each run reads this file anew.
format: 1
extends: cpu
train: {voice: [rules, ebert-pointer], product: [ebert-fusion], quality: [ebert-judge]}
# When the export is in the bucket, take the marks away and restart `flows`:
# refresh:
#   catalog: s3://shelftalk/exports/products.csv
#   output: s3://shelftalk/titles
