/* A Windows program that starts another outside its job object, as installers and some launchers do. */
#include <windows.h>

int main(void) {
  char command[] = "cmd /c exit";
  STARTUPINFOA start = {sizeof start};
  PROCESS_INFORMATION process;
  return CreateProcessA(NULL, command, NULL, NULL, FALSE, CREATE_BREAKAWAY_FROM_JOB, NULL, NULL, &start, &process) ? 0 : GetLastError();
}
