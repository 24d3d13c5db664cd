package dev.rollcall.system.faults;

class ThreeMemberFaultsTest extends RandomFaults {
  @Override
  int members() {
    return 3;
  }
}
