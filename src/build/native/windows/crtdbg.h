/* Stands in for <crtdbg.h> as a release build has it: none of it does anything. */
#pragma GCC system_header

#define _ASSERT(condition) ((void)0)
#define _ASSERTE(condition) ((void)0)
#define _CrtSetBreakAlloc(number) 0
#define _CrtSetDbgFlag(flags) 0
#define _CrtSetReportFile(kind, file) 0
#define _CrtSetReportMode(kind, mode) 0
