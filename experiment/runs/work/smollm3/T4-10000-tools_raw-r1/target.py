Remove 'process_records_10000' entirely.
