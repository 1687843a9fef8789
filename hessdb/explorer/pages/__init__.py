"""What each page holds, for its template. Under `tables` are the rows that can be downloaded."""
