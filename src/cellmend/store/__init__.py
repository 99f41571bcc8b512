"""Files that cellmend writes and reads back. Each carries a format version, and opens in every later release."""
