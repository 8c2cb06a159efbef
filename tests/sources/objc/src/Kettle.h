/** @file */
/** Things that pour. */
@protocol Pouring
/** Pours it all. */
- (void)pour;
@optional
/** Pours some. */
- (BOOL)pourAmount:(int)amount into:(id)cup;
@end

/** Boils water. */
@interface Kettle : NSObject <Pouring> {
@protected
    int level; /**< How full. */
}
/** What it is called. */
@property(nonatomic, copy) NSString *label;
/** Makes one.
 *  @param litres How much it holds.
 *  @return A kettle. */
+ (instancetype)kettleWithVolume:(double)litres;
/** Heats it. */
- (void)heatTo:(int)degrees keepWarm:(BOOL)warm;
- (void)pour;
@end

/** Cleaning. */
@interface Kettle (Cleaning)
/** Removes scale. */
- (void)descale;
@end
