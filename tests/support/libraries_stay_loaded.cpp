// Mesa's globals own a few bytes. Were it unloaded, LeakSanitizer would take them for our leaks.
#ifdef __SANITIZE_ADDRESS__
extern "C" [[gnu::visibility("default")]] int dlclose(void* /*library*/) { return 0; }
#endif
