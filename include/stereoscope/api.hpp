#pragma once

// Marks what the shared library offers, and what inside such a class it does not.
#if defined(STEREOSCOPE_MAKES_DLL)
#define STEREOSCOPE_API __declspec(dllexport)
#define STEREOSCOPE_INTERNAL
#elif defined(__ELF__)
#define STEREOSCOPE_API [[gnu::visibility("default")]]
#define STEREOSCOPE_INTERNAL [[gnu::visibility("hidden")]]
#else
#define STEREOSCOPE_API
#define STEREOSCOPE_INTERNAL
#endif
