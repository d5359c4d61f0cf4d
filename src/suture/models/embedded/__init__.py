"""llama.cpp in a background process, with the fixed part of each prompt kept ready."""
