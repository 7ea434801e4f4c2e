console.log("slow starts");
export const value = await new Promise((resolve) => setTimeout(resolve, 1, "slow ends"));
