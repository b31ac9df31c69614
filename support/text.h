// Keeps names, paths and source that come from users from being anything but text in a log.
#pragma once

// Puts '?' in place of each byte that is no UTF-8 or is part of a control character. Tabs and line ends stay.
void text_make_printable(char *text);
