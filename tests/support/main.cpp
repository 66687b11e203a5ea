#include <gtest/gtest.h>

#include <iostream>

#include "support/testing.hpp"

int main(int count, char** arguments) {
  testing::InitGoogleTest(&count, arguments);
  const int status = RUN_ALL_TESTS();
  const testing::UnitTest& tests = *testing::UnitTest::GetInstance();
  const int refused =
      stereoscope::test::setting("STEREOSCOPE_NO_SKIP").empty() ? 0 : tests.skipped_test_count();
  std::cout << tests.successful_test_count() << " passed, " << tests.failed_test_count() + refused
            << " failed, " << tests.skipped_test_count() - refused << " skipped\n";
  return refused > 0 ? 1 : status;
}
