package dev.rollcall.system.faults;

class OneMemberFaultsTest extends RandomFaults {
  @Override
  int members() {
    return 1;
  }
}
