"""What all formats share: unpacking, decoding, tables, safe writing and the app's folders."""
